-- AlterTable
ALTER TABLE "users" ADD COLUMN     "attributes" JSON,
ADD COLUMN     "validUntil" DOUBLE PRECISION;

-- AlterTable
ALTER TABLE "groups" ADD COLUMN     "attributes" JSON;

-- The columns that a filter names are read from its text.
UPDATE "policies" SET "content" = ("content"::jsonb - 'columns')::json WHERE "type" = 'system_row_filter';
