-- What only the last release's server uses. It stays, so that its replicas serve through a deploy.
-- The next release's first migration is this file, which then starts empty again.

drop function duebook.add_directly, duebook.check_room, duebook.day, duebook.enter, duebook.families,
  duebook.load_for_change, duebook.load_for_undo, duebook.lock_shared_lists, duebook.matching, duebook.read_changes,
  duebook.read_lists, duebook.read_page, duebook.save_change, duebook.scope_of, duebook.session_profile;
drop type duebook.scope;
drop function duebook.export_account;
drop function duebook.remove_member;
