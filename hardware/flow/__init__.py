"""What `hardware/run` does: set up tools, build simulations, synthesise and measure."""
