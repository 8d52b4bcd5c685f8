"""Gives Django minimal settings, since the real ones are project code."""

import importlib

APPS = ("contenttypes", "auth", "sessions", "sites", "messages", "admin", "flatpages", "redirects")


def configure() -> bool:
    """False if that was done before."""
    settings = importlib.import_module("django.conf").settings
    if settings.configured:
        return False
    settings.configure(SECRET_KEY="unused", INSTALLED_APPS=[f"django.contrib.{a}" for a in APPS])
    importlib.import_module("django").setup()
    return True
