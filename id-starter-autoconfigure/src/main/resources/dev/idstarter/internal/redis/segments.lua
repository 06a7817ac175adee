-- The atomic steps on one tag. KEYS[1] is its state record, the other keys are counters or the hash of its workers,
-- and ARGV[1] names the step.
-- Numbers stay decimal strings throughout, because Lua's own are exact only up to 2^53.
local step, record, counter = ARGV[1], KEYS[1], KEYS[2]

local function less(a, b)
  return #a < #b or (#a == #b and a < b)
end

local function admits(stops)
  local state = redis.call('HMGET', record, 'format_version', 'stops', 'stop_mark')
  return (state[1] == '1' or state[1] == '2' or state[1] == '3') and state[2] == stops and not state[3]
end

local function stringAt(key)
  local value = redis.pcall('GET', key)
  return type(value) == 'table' and 'not a string' or value or ''
end

-- One line 'field=value' for each field.
local function hashAt(key)
  local items, lines = redis.pcall('HGETALL', key), {}
  for i = 1, #items, 2 do
    lines[#lines + 1] = items[i] .. '=' .. items[i + 1]
  end
  return items.err and 'not a hash' or table.concat(lines, '\n')
end

-- Returns seconds and microseconds, or else why the server refuses.
if step == 'time' then
  local time = redis.pcall('TIME')
  return time.err and {time.err} or time
end

-- ARGV: whether a WAIT follows, and the counters' type.
-- Returns one value per counter, empty if it is missing, and then the record's fields and values.
if step == 'read' then
  -- A write that changes nothing: a replica refuses it, and so can't give a stale answer.
  local written = redis.pcall('HDEL', record, '')
  if type(written) == 'table' and not string.find(written.err, 'WRONGTYPE') then
    return written
  end
  -- WAIT covers only what came before its connection's last real write, so a field is set to the value that it has.
  local version = ARGV[2] == 'true' and type(written) ~= 'table' and redis.call('HGET', record, 'format_version')
  if version then
    redis.call('HSET', record, 'format_version', version)
  end
  local reply = {}
  for i = 2, #KEYS do
    reply[i - 1] = ARGV[3] == 'hash' and hashAt(KEYS[i]) or stringAt(KEYS[i])
  end
  local fields = type(written) == 'table' and {'type', 'not a hash'} or redis.call('HGETALL', record)
  for _, item in ipairs(fields) do
    reply[#reply + 1] = item
  end
  return reply
end

-- ARGV: stops, at least, at most, n. Returns the new value, or nothing.
if step == 'advance' then
  local value = redis.pcall('GET', counter)
  if not admits(ARGV[2]) or type(value) ~= 'string'
      or not string.find(value, '^%d+$') or less(value, ARGV[3]) or less(ARGV[4], value) then
    return {}
  end
  redis.call('INCRBY', counter, ARGV[5])
  return {redis.call('GET', counter)}
end

-- ARGV: the new value.
if step == 'raise' then
  local value = redis.call('GET', counter)
  if value and less(value, ARGV[2]) then
    redis.call('SET', counter, ARGV[2])
  end
  return {}
end

-- ARGV: stops, the floor or '*', the worker, its claims, its time at least and at most, and its next value.
if step == 'worker' then
  local found = redis.call('HMGET', counter, 'floor', ARGV[4])
  local claims, time = string.match(found[2] or '0:0', '^(%d+):(%d+)$')
  if not admits(ARGV[2]) or (ARGV[3] ~= '*' and found[1] ~= ARGV[3])
      or claims ~= ARGV[5] or less(time, ARGV[6]) or less(ARGV[7], time) then
    return {}
  end
  redis.call('HSET', counter, ARGV[4], ARGV[8])
  return {'done'}
end

-- ARGV: the workers' new floor.
if step == 'floor' then
  local value = redis.call('HGET', counter, 'floor')
  if not value or less(value, ARGV[2]) then
    redis.call('HSET', counter, 'floor', ARGV[2])
  end
  return {}
end

-- 'replace'. ARGV: the counter's first value, then each field with its expected and its next value, empty for none.
-- An expected '*' matches any value.
for i = 3, #ARGV, 3 do
  if ARGV[i + 1] ~= '*' and (redis.call('HGET', record, ARGV[i]) or '') ~= ARGV[i + 1] then
    return {}
  end
end
if counter then
  redis.call('SETNX', counter, ARGV[2])
end
for i = 3, #ARGV, 3 do
  if ARGV[i + 2] == '' then
    redis.call('HDEL', record, ARGV[i])
  else
    redis.call('HSET', record, ARGV[i], ARGV[i + 2])
  end
end
return {'done'}
