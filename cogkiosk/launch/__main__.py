from cogkiosk.launch.start import main

raise SystemExit(main())
