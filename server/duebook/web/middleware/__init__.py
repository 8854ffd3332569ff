"""What wraps every page."""
