"""Message types and the skeleton that every Afoot service shares."""
