"""The test runner, and stand-ins for the tools that lit tests expect."""
