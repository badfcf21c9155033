from cogkiosk.cli import main

raise SystemExit(main())
