/* The firmware's tables, by the names of the UEFI specification. M2-Planet does
 * not align members, so padding is spelled out. */
#ifndef _EFI_H
#define _EFI_H

#ifndef __uefi__
#error <efi.h> is for UEFI programs only
#endif

#define EFI_SUCCESS 0
#define EFI_ERROR_CODE(n) (((long)1 << 63) | (n))
#define EFI_INVALID_PARAMETER EFI_ERROR_CODE(2)
#define EFI_UNSUPPORTED EFI_ERROR_CODE(3)
#define EFI_BUFFER_TOO_SMALL EFI_ERROR_CODE(5)
#define EFI_NOT_READY EFI_ERROR_CODE(6)
#define EFI_DEVICE_ERROR EFI_ERROR_CODE(7)
#define EFI_WRITE_PROTECTED EFI_ERROR_CODE(8)
#define EFI_OUT_OF_RESOURCES EFI_ERROR_CODE(9)
#define EFI_VOLUME_FULL EFI_ERROR_CODE(11)
#define EFI_NOT_FOUND EFI_ERROR_CODE(14)
#define EFI_ACCESS_DENIED EFI_ERROR_CODE(15)

struct efi_text_input {
	void* reset;
	void* read_key_stroke;
	void* wait_for_key;
};

struct efi_text_output {
	void* reset;
	void* output_string;
	void* test_string;
	void* query_mode;
	void* set_mode;
	void* set_attribute;
	void* clear_screen;
	void* set_cursor_position;
	void* enable_cursor;
	void* mode;
};

struct efi_boot_services {
	uint64_t signature;
	uint32_t revision;
	uint32_t header_size;
	uint32_t crc32;
	uint32_t reserved;
	void* raise_tpl;
	void* restore_tpl;
	void* allocate_pages;
	void* free_pages;
	void* get_memory_map;
	void* allocate_pool;
	void* free_pool;
	void* create_event;
	void* set_timer;
	void* wait_for_event;
	void* signal_event;
	void* close_event;
	void* check_event;
	void* install_protocol_interface;
	void* reinstall_protocol_interface;
	void* uninstall_protocol_interface;
	void* handle_protocol;
	void* unused;
	void* register_protocol_notify;
	void* locate_handle;
	void* locate_device_path;
	void* install_configuration_table;
	void* load_image;
	void* start_image;
	void* exit;
	void* unload_image;
	void* exit_boot_services;
	void* get_next_monotonic_count;
	void* stall;
	void* set_watchdog_timer;
	void* connect_controller;
	void* disconnect_controller;
	void* open_protocol;
	void* close_protocol;
	void* open_protocol_information;
	void* protocols_per_handle;
	void* locate_handle_buffer;
	void* locate_protocol;
	void* install_multiple_protocol_interfaces;
	void* uninstall_multiple_protocol_interfaces;
	void* calculate_crc32;
	void* copy_mem;
	void* set_mem;
	void* create_event_ex;
};

struct efi_runtime_services {
	uint64_t signature;
	uint32_t revision;
	uint32_t header_size;
	uint32_t crc32;
	uint32_t reserved;
	void* get_time;
	void* set_time;
	void* get_wakeup_time;
	void* set_wakeup_time;
	void* set_virtual_address_map;
	void* convert_pointer;
	void* get_variable;
	void* get_next_variable_name;
	void* set_variable;
	void* get_next_high_monotonic_count;
	void* reset_system;
	void* update_capsule;
	void* query_capsule_capabilities;
	void* query_variable_info;
};

struct efi_system_table {
	uint64_t signature;
	uint32_t revision;
	uint32_t header_size;
	uint32_t crc32;
	uint32_t reserved;
	void* firmware_vendor;
	uint32_t firmware_revision;
	uint32_t padding;
	void* console_in_handle;
	struct efi_text_input* con_in;
	void* console_out_handle;
	struct efi_text_output* con_out;
	void* standard_error_handle;
	struct efi_text_output* std_err;
	struct efi_runtime_services* runtime_services;
	struct efi_boot_services* boot_services;
	uint64_t number_of_table_entries;
	void* configuration_table;
};

struct efi_loaded_image {
	uint32_t revision;
	uint32_t padding;
	void* parent_handle;
	struct efi_system_table* system_table;
	void* device_handle;
	void* file_path;
	void* reserved;
	uint32_t load_options_size;
	uint32_t more_padding;
	void* load_options;
	void* image_base;
	uint64_t image_size;
};

struct efi_file_system {
	uint64_t revision;
	void* open_volume;
};

struct efi_file {
	uint64_t revision;
	void* open;
	void* close;
	void* delete;
	void* read;
	void* write;
	void* get_position;
	void* set_position;
	void* get_info;
	void* set_info;
	void* flush;
};

extern void* efi_image;
extern struct efi_system_table* efi_system;

/* Calls a function of the firmware, with up to ten arguments. */
long efi_call(void* function, ...);

/* Returns the protocol of a handle, or NULL. A GUID is a string of 16 bytes. */
void* efi_protocol(void* handle, const char* guid);

/* These return a copy from malloc, or NULL if memory has run out. */
void* efi_from_utf8(const char* text);
char* efi_to_utf8(const void* text);

#endif
