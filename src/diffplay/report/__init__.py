"""Tables and figures. They read outcome files only, and never import torch."""
