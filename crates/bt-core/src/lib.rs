//! Event-driven behaviour trees with observer aborts, services and shared trees.
