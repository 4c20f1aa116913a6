"""A project in one commit or working tree: its settings, requirements and cases."""
