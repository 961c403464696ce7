"""Playing policies against opponents, and the statistics of what happened."""
