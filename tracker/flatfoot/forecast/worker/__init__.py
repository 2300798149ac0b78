"""The process that works out odds and forecasts, so that the window never waits for them."""
