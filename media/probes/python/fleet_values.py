"""Describes values briefly without running any of the project's code: no __repr__, property or __getattr__."""

import inspect
import itertools
import json
import types

MAX_ITEMS = 4
MAX_STRING = 300
BRACKETS = {list: "[%s]", tuple: "(%s)", set: "{%s}", frozenset: "{%s}"}


def arguments_of(frame):
    code = frame.f_code
    starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
    values = frame.f_locals
    return ["%s=%s" % (name, describe(values[name])) for name in names if name in values and name not in ("self", "cls")]


def describe(value, depth=2):
    kind = type(value)
    if issubclass(kind, str):
        return json.dumps(str.__getitem__(value, slice(MAX_STRING)), ensure_ascii=False)
    if kind is bytes:
        return "b" + describe(value[:MAX_STRING].decode("latin-1"))
    if value is None or kind is bool or kind is float or (kind is int and value.bit_length() < 256):
        return repr(value)
    if issubclass(kind, type) or kind is types.FunctionType:
        return value.__name__
    if not depth:
        return kind.__name__
    if issubclass(kind, BaseException):
        return "%s(%s)" % (kind.__name__, listed(describe(part, 0) for part in BaseException.args.__get__(value)))
    if issubclass(kind, dict):
        return "{%s}" % listed("%s: %s" % (describe(k, 0), describe(v, depth - 1)) for k, v in dict.items(value))
    for base, brackets in BRACKETS.items():
        if issubclass(kind, base):
            return brackets % listed(describe(item, depth - 1) for item in base.__iter__(value))
    fields = listed("%s=%s" % (name, describe(field, depth - 1)) for name, field in fields_of(value))
    return "%s(%s)" % (kind.__name__, fields) if fields else kind.__name__


def listed(texts):
    first = list(itertools.islice(texts, MAX_ITEMS + 1))
    return ", ".join(first[:MAX_ITEMS] + ["…"] * (len(first) > MAX_ITEMS))


def fields_of(value):
    for base in type(value).__mro__:
        members = vars(base)
        for name in ("__dict__", *members.get("__slots__", ())):
            slot = members.get(name)
            if type(slot) not in (types.GetSetDescriptorType, types.MemberDescriptorType):
                continue
            try:
                held = slot.__get__(value)
            except AttributeError:
                continue
            for field in list(held.items()) if name == "__dict__" else [(name, held)]:
                if field[1] is not None:
                    yield field
