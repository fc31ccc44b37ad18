package uefi
