"""Many runs, on screen."""
