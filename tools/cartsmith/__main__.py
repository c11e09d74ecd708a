import sys

from cartsmith.cli import main

sys.exit(main())
