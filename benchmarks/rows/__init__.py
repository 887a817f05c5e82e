"""What is timed. Import peers inside their callables, or they count towards our memory."""
