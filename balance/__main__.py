from balance.cli.main import main

raise SystemExit(main())
