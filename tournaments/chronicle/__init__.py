"""What is told afterwards: chronicles, the toll on the sheets, and the hall of fame."""
