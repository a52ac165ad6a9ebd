from leafbit.cli import main

raise SystemExit(main())
