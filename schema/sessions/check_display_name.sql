-- Gives a display name its key, which names that look alike share, and refuses one that poses as Duebook's own words.
create or replace function duebook.check_display_name() returns trigger language plpgsql set search_path = '' as $$
declare
  name text := translate(
    lower(normalize(new.display_name, nfkd) collate "und-x-icu"),
    U&'авеіјкмнорсѕтухαβεζηικμνορτυχıi01\115F\1160', 'abeljkmhopcstyxabezhlkmnoptyxllol');
  letters text := regexp_replace(name collate "und-x-icu", '[^[:alnum:]]', '', 'g');
begin
  if letters ~ 'theuser|formermember|^(me|you|everyone)$' or new.display_name ~ '[(（]\s*\d+\s*[)）]\s*$' then
    raise 'reserved_name' using errcode = 'DB422';
  end if;
  new.name_key := letters;
  if new.name_key is distinct from old.name_key then
    new.named_at := clock_timestamp();
  end if;
  return new;
end $$;
