from refute.cli.main import main

raise SystemExit(main())
