from packages_support import registry as registry
