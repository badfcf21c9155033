"""The screens. None knows another: each is handed its data and what its buttons do."""
