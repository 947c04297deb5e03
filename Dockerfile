FROM golang:1.26-alpine AS build
RUN apk add --no-cache git
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o /reviewer .

FROM alpine:3
# The mounted repository belongs to another user, and may be read-only: git must trust it, and reports go to /out.
RUN apk add --no-cache git ca-certificates \
    && git config --system --add safe.directory '*' \
    && adduser -D -u 65532 reviewer \
    && install -d -m 1777 /out
COPY --from=build /reviewer /usr/local/bin/reviewer
USER 65532
ENV REVIEWER_OUTPUT=/out
WORKDIR /repo
ENTRYPOINT ["reviewer"]
