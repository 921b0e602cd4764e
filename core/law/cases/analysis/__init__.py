"""What one judgment says: its orders, its disposition and its brief."""
