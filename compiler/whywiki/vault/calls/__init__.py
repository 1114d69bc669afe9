"""Tool calls: how a note lays them out, and the facts that can be read from them."""
