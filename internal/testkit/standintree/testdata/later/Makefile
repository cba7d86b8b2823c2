loader:
	mkdir -p xnuloader
	echo "a loader" >xnuloader/loader.efi
