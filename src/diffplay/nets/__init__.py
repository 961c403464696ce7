"""Plain torch modules. None knows of games or methods."""
