"""A shared list, as its owner's assistant sees it."""

LIST = '<img src=x> "Family"  & co'


def invitation(owner, role="editor"):
    return owner.call("share_list", list=LIST, role=role).data["link"]


def members(owner):
    (found,) = [each for each in owner.call("list_lists").data["lists"] if each["name"] != "Inbox"]
    if "members" not in found:  # only a shared list names them
        return {owner.call("update_settings").data["display_name"]: "owner"}
    return {member["name"]: member["role"] for member in found["members"]}
