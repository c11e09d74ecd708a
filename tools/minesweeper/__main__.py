from minesweeper.cli import main

raise SystemExit(main())
