"""The staff screens. On a locked kiosk, only the PIN leads here."""
