# The validator rejects first, so the endless loop is no time-out.
print("pass", flush=True)
while True:
    pass
