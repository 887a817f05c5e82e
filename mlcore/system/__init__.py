"""What mlcore asks of the terminal and the operating system."""
