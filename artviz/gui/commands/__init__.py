"""The table of commands, from which come the menus, the toolbar, the keys and their help."""
