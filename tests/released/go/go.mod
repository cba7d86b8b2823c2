module github.com/iossafari/ios-safari
go 1.26.0
