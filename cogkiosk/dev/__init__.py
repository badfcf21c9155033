"""Tools for developers and translators: `python -m cogkiosk.dev.NAME --help`. Not a public API."""
