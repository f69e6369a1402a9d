"""The compiled inner loops. They hold no lock and start no thread."""
