"""What a site decides about its kiosk, and the secrets that guard it."""
