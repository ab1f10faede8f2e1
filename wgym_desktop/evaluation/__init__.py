"""Many runs, and what they say of an agent."""
