"""Which files a project has, or will have once its rules and tasks have run."""
