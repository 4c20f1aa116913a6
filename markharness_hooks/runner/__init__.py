"""Opens a repository and runs checks and reports on it, for hooks, commands and the Action alike."""
