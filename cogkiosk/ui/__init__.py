"""Layout, widgets and charts. All of them produce display lists."""
