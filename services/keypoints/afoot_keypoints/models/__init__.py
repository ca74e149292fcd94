"""The downloaded networks: what they are, fetching them, and the folder that holds them."""
