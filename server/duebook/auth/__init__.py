"""All of OAuth: the endpoints that clients talk to, Supabase Auth behind them, and the tokens that it issues."""
