-- Everything of Duebook's in a database, as (object, definition).
with relations as (
  select oid as id, oid::regclass::text as name, *
  from pg_class where relnamespace = 'duebook'::regnamespace and relkind not in ('i', 'I')
), routines as (
  select oid::regprocedure::text as name, * from pg_proc where pronamespace = 'duebook'::regnamespace
), rights as (
  select name, coalesce(relacl, acldefault(case relkind when 'S' then 's' else 'r' end::"char", relowner)) as acl
  from relations
  union all
  select name || '.' || attname, attacl from relations r join pg_attribute on attrelid = r.id where not attisdropped
  union all
  select name, coalesce(proacl, acldefault('f', proowner)) from routines
  union all
  select 'schema duebook', nspacl from pg_namespace where nspname = 'duebook'
  union all
  select 'new objects of kind ' || defaclobjtype::text, defaclacl from pg_default_acl
)
select 'relation ' || name, format(
  'kind %s, persistence %s, row security %s, forced %s, options %s',
  relkind, relpersistence, relrowsecurity, relforcerowsecurity, reloptions)
from relations
union all
select format('column %s.%s', name, attname), concat_ws(' ',
  format_type(atttypid, atttypmod), 'collate ' || nullif(attcollation, 0)::regcollation::text,
  case when attnotnull then 'not null' end, 'identity ' || nullif(attidentity::text, ''),
  case attgenerated when '' then 'default ' else 'generated as ' end || pg_get_expr(adbin, adrelid))
from relations r join pg_attribute on attrelid = r.id left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
where attnum > 0 and not attisdropped
union all
select format('constraint %s on %s', conname, coalesce(nullif(conrelid, 0)::regclass::text, contypid::regtype::text)),
  pg_get_constraintdef(oid)
from pg_constraint where connamespace = 'duebook'::regnamespace
union all
select 'index ' || indexname, indexdef from pg_indexes where schemaname = 'duebook'
union all
select format('policy %s on %s.%s', policyname, schemaname, tablename),
  format('%s for %s to %s using %s with check %s', permissive, cmd, roles, qual, with_check)
from pg_policies
union all
select format('trigger %s on %s', tgname, tgrelid::regclass), format('%s, enabled %s', pg_get_triggerdef(oid), tgenabled)
from pg_trigger where not tgisinternal
union all
select 'function ' || name, pg_get_functiondef(oid) from routines
union all
select 'view ' || name, pg_get_viewdef(id) from relations where relkind in ('v', 'm')
union all
select 'sequence ' || name, (to_jsonb(s) - 'seqrelid' - 'seqtypid')::text from relations join pg_sequence s on seqrelid = id
union all
-- A composite type's fields are in order, as functions build its values by position.
select 'type ' || t.oid::regtype, concat_ws(' ', typtype, nullif(typbasetype, 0)::regtype,
  array(select enumlabel from pg_enum where enumtypid = t.oid order by enumsortorder),
  array(select attname from pg_attribute where attrelid = typrelid and not attisdropped order by attnum))
from pg_type t left join pg_class c on c.oid = typrelid
where typnamespace = 'duebook'::regnamespace and typcategory <> 'A' and coalesce(relkind, 'c') = 'c'
union all
select format('grant of %s on %s to %s', privilege_type, name, coalesce(nullif(grantee, 0)::regrole::text, 'public')),
  case when is_grantable then 'granted, with grant option' else 'granted' end
from rights, aclexplode(acl)
union all
select 'role duebook_server', (to_jsonb(r) - 'oid' - 'rolconfig')::text from pg_roles r where rolname = 'duebook_server'
union all
select format('setting %s of duebook_server', split_part(setting, '=', 1)), setting
from pg_roles, unnest(rolconfig) setting where rolname = 'duebook_server'
union all
select 'membership of duebook_server in ' || roleid::regrole, format('inherit %s, set %s', inherit_option, set_option)
from pg_auth_members where member = 'duebook_server'::regrole
