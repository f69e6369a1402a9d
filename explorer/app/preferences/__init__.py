"""The Preferences page: where each strategy asks over many runs."""
