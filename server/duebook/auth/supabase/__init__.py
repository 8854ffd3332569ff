"""Calls to Supabase Auth."""
