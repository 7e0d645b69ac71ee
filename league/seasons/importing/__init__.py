"""Past nights and opening points, from any sheet or typed text."""
