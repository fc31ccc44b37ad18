/* Reads SIZE bytes of \data and then writes them to OUT, CHUNK bytes at a time.
   Taking turns could put both files in one line of the FAT driver's cache. */

efi_status efi_main(void) {
	efi_file *in = open_file(u"data", FILE_READ), *out = open_file(OUT, FILE_CREATE);
	uint8_t *buffer;
	efi_status status = bs->allocate_pool(LOADER_DATA, SIZE, (void **)&buffer);
	for (size_t done = 0, size = CHUNK; done < SIZE && !status; done += CHUNK)
		status = in->read(in, &size, buffer + done);
	for (size_t done = 0, size = CHUNK; done < SIZE && !status; done += CHUNK)
		status = out->write(out, &size, buffer + done);
	return status ?: bs->free_pool(buffer) ?: in->close(in) ?: out->close(out);
}
